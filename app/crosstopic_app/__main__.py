import sys

from crosstopic_app.cli import main

sys.exit(main())
