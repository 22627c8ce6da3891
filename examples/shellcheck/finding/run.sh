#!/bin/sh
echo "é😀" $1
