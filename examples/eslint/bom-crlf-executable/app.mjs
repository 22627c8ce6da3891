console.log("é😀"); var n = 1; n++;
