import sys

from tacmap.cli import main

sys.exit(main())
