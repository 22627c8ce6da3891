native: ../../tests/*.txt
