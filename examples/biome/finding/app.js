console.log("é😀"); let n = 1; console.log(n);
