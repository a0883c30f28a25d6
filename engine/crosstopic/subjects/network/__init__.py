"""The topics that go together."""
