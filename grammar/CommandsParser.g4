// One logical line of commands. An operator is a piece of a word here, since Features=a&b needs no quotes in
// reservations.cfg; the reader of scripts splits at them.
parser grammar CommandsParser;

options { tokenVocab = CommandsLexer; }

line  : (word | BLANK)* EOF ;
word  : piece+ ;
piece : SINGLE | DOUBLE | BARE | OPERATOR | UNCLOSED ;
