"""Tell coding agents of the MCP server, each in its own file in the project."""
