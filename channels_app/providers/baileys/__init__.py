"""What CodeChat and Evolution share, since both are built on the Baileys library."""
