"""Sets, notes and drafts in the admin: their inputs, their filter and their bulk actions."""
