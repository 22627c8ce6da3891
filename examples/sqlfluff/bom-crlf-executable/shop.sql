SELECT 'é😀' from shop
