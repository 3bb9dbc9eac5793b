from strooplab.cli import main

raise SystemExit(main())
