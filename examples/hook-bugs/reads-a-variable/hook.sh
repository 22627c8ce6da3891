case $TOOL_INPUT in
  *'rm -rf'*) exit 2 ;;
esac
