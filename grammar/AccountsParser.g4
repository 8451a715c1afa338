// One logical line of accounts.cfg:  Account - 'physics':Fairshare=10:GrpTRES=cpu=64
//
// Which titles there are, and which keys each takes, stands in schemas/. So does the kind of each value, by
// which the reader mends the colons that belong to one, as in GrpTRES=gres/gpu:a100=2.
parser grammar AccountsParser;

options { tokenVocab = AccountsLexer; }

line  : entry? EOF ;
entry : TITLE DASH field (COLON field?)* ;
field : WORD (ASSIGN value?)? | QUOTED ;
value : QUOTED | BARE ;
