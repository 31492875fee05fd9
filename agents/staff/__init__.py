"""The assistant that staff talk to: on WhatsApp, in the admin, and over MCP."""
