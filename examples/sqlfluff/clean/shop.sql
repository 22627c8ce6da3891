SELECT 'é😀' FROM shop
