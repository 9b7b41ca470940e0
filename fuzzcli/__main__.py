from fuzzcli.cli.app import main

main()
