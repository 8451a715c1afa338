// Commands as a shell splits them: the lines of reservations.cfg, and scripts that call sacctmgr.
lexer grammar CommandsLexer;

BLANK    : [ \t\r\n\f\u000B]+ ;
JOIN     : '\\' [ \t\r]* '\n' -> skip ;
COMMENT  : '#' ~[\n]* -> skip ;
SINGLE   : '\'' ~[']* '\'' ;
DOUBLE   : '"' (~["\\] | '\\' .)* '"' ;
OPERATOR : [;&|<>()]+ ;
BARE     : (PLAIN | ESCAPE) (PLAIN | ESCAPE | '#')* ;
UNCLOSED : ['"\\] ;

fragment PLAIN  : ~[ \t\r\n\f\u000B#\\'";&|<>()] ;
fragment ESCAPE : '\\' ~[\r\n] ;
