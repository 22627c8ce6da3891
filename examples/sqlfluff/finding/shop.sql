SELECT 'é😀' from shop
