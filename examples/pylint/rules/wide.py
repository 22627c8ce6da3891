name = "é😀"; name  # TODO
