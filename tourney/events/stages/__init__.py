"""An event's stages and rounds."""
