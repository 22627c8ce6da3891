print("é😀", f"sale")
