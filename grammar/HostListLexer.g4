// The words of a host list such as rack[1-2]n[01-16],login. The input is bytes.
lexer grammar HostListLexer;

SEPARATOR : [, \t\r\n]+ ;
// Of several opening brackets only the last begins a range; Slurm keeps the others in the name.
OPEN      : '['+ -> mode(RANGES) ;
TEXT      : ~[, \t\r\n[]+ ;

mode RANGES;
NUMBER : [0-9]+ ;
DASH   : '-' ;
COMMA  : ',' ' '* ;
CLOSE  : ']' -> mode(DEFAULT_MODE) ;
OTHER  : . ;
