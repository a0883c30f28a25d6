import numpy as np
from numba import njit

from crosstopic.models import simd
from crosstopic.models.simd import add_to, at_least, exp, load, maximum, minimum, sqrt, store, total


@njit
def every_operation(a, b, out):
    x, y = load(a, 0), load(b, 0)
    for row, value in enumerate((x + y, x - 2, 3 * y, x / y, maximum(x, y), minimum(x, 0), at_least(x, y), sqrt(y))):
        store(out, 8 * row, value)
    add_to(out, 64, exp(x))
    return total(y)


def test_vector_operations_match_numpy():
    a = np.array([-79, -15, -0.35, 0, 1e-3, 2, 15, 79], np.float32)
    b = np.array([1, 2, 3, 4, 5, 2, 7, 8], np.float32)
    out = np.zeros((9, 8), np.float32)
    assert every_operation(a, b, out) == 32
    np.testing.assert_array_equal(
        out[:8], [a + b, a - 2, 3 * b, a / b, np.maximum(a, b), np.minimum(a, 0), a >= b, np.sqrt(b)]
    )
    np.testing.assert_allclose(out[8], np.exp(a.astype(float)), rtol=1e-5)


def test_padding_fills_whole_vectors_on_a_cache_line():
    wide = simd.pad(np.ones((3, 10)))
    assert wide.shape == (3, 16)
    assert wide.sum() == 30
    assert wide.ctypes.data % 64 == 0
