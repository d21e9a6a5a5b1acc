"""Commands of the checkout that measure Barpoint. They are not in the wheel."""
