"""The MCP server. It only translates: tool calls into calls of `Project`, and results into compact text."""
