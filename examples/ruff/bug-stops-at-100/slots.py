def fill():
