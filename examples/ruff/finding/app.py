print("é😀", f"sale")
