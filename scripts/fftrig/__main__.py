import sys

from fftrig.cli import main

sys.exit(main())
