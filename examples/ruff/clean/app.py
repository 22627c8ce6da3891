print("é😀", "sale")
