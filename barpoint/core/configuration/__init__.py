"""What the admin sets on the Site page, and the environment may override. `current.py` is the way in."""
