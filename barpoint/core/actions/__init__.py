"""An action is declared once, and gets its page, API call, permission and preview from here."""
