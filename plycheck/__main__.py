from plycheck.cli import main

main(prog_name="plycheck")
