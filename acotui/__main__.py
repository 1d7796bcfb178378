from acotui.cli.main import main

main()
