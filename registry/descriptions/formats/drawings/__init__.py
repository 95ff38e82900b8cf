"""State diagrams in XMI, PlantUML, Mermaid and GraphWalker, and how one becomes a protocol."""
