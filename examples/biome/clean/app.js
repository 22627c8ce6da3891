console.log("é😀"); const n = 1; console.log(n);
