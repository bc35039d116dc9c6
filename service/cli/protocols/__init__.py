"""deepen as an engine for other programs: UCI for chess and GTP for Go."""
