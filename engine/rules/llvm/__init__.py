"""The back end: checked trees become machine code through llvmlite. Import it only where it is needed."""
