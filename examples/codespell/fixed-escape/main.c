puts("done\nin time");
