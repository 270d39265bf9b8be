from signloci.cli import main

main(prog_name="signloci")
