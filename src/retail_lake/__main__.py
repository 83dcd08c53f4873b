from retail_lake.cli import program

program()
