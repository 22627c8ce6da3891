console.log("é😀"); let n = 1; n++;
