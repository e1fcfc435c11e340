"""What the public modules `code`, `entities` and `notes` export."""
