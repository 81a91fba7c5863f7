from readerly.cli import main

main()
