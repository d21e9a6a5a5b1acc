"""How strong and how quick the computer players are. The site itself uses none of this."""
