description: AMD's collective library
