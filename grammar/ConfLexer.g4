// The words of slurm.conf, gres.conf, topology.conf, cgroup.conf and slurmdbd.conf.
//
// The input is bytes. A # begins a comment anywhere, even inside quotes, unless a backslash precedes it.
// A backslash at the end of a line joins the next line to it, even in the middle of a word.
lexer grammar ConfLexer;

INCLUDE   : [Ii] [Nn] [Cc] [Ll] [Uu] [Dd] [Ee] JOIN* SPACE -> mode(PATH_MODE) ;
KEY       : KEY_CHAR (JOIN* KEY_CHAR)* ;
ASSIGN    : (OPERATOR JOIN*)? '\\'? '=' -> mode(VALUE_MODE) ;
JUNK      : (JUNK_CHAR | OPERATOR)* JUNK_CHAR | OPERATOR ;
BLANK     : GAP -> skip ;

mode VALUE_MODE;
QUOTED      : QUOTE_PAIR -> mode(DEFAULT_MODE) ;
BARE        : WORD -> mode(DEFAULT_MODE) ;
GLUED       : QUOTE_PAIR WORD -> mode(DEFAULT_MODE) ;
VALUE_BLANK : GAP -> skip ;

mode PATH_MODE;
PATH       : WORD -> mode(DEFAULT_MODE) ;
PATH_BLANK : GAP -> skip ;

fragment SPACE      : [ \t\r\n\f\u000B] ;
fragment COMMENT    : '#' ~[\n]* ;
fragment JOIN       : '\\' ([ \t\r\f\u000B]+ COMMENT?)? '\n' ;
fragment GAP        : SPACE+ | JOIN | COMMENT | '\\' ;
fragment OPERATOR   : '\\'? [-+*/] ;
fragment KEY_CHAR   : '\\'? [A-Za-z0-9_.] ;
fragment JUNK_CHAR  : ~[ \t\r\n\f\u000B#\\=*/+-] | '\\' ~[ \t\r\n\f\u000B=*/+-] ;
fragment WORD_CHAR  : ~[ \t\r\n\f\u000B#\\] | '\\' ~[ \t\r\n\f\u000B] ;
fragment WORD       : WORD_CHAR (JOIN* WORD_CHAR)* ;
// A backslash does not protect a quote: Slurm drops it before it looks for quotes.
fragment QUOTE      : '\\'? '"' ;
fragment QUOTE_PAIR : QUOTE (~["#\\\n] | JOIN | '\\' ~["\n])* QUOTE ;
