Feature: secret-scan finds whatever a pattern matches
  An implementation may skip patterns that cannot match, to save time. These scenarios see that it never skips one that can.

  Rule: A user's regex

    @SECRET-12
    Scenario Outline: Each construct of a regex
      Given the rule file "secrets.toml":
        """
        patterns = [{ id = "a", regex = '<regex>', score = 4.0, severity = "error", message = "A key" }]
        """
      Then the filter "secret-scan" scores these calls:
        | call             | score | each of  |
        | run echo ${each} | 4.0   | <hits>   |
        | run echo ${each} | 0.0   | <misses> |

      Examples: Repetition
        | regex         | hits               | misses     |
        | qq(long)?zz   | qqzz, qqlongzz     | qqlzz      |
        | qq(long)*zz   | qqzz, qqlonglongzz | qqlzz      |
        | qq(ab){0,2}zz | qqzz, qqababzz     | qqabababzz |
        | q(long){0,2}z | qz, qlonglongz     | qlz        |
        | qq(ab){1,2}zz | qqabzz, qqababzz   | qqzz       |
        | qq(ab)+zz     | qqabzz, qqababzz   | qqzz       |
        | qq(a.b)?zz    | qqzz, qqa-bzz      | qqabzz     |

      Examples: Choices
        | regex                          | hits                       | misses       |
        | qq(a1\|b2\|c3)zz               | qqa1zz, qqb2zz, qqc3zz     | qqa2zz       |
        | qq(a1\|b2+)zz                  | qqa1zz, qqb22zz            | qqbzz        |
        | qq(a1+\|b2)zz                  | qqa11zz, qqb2zz            | qqazz        |
        | \\d{7}\|vendor                 | 1234567, vendor            | 123456       |
        | vendor\|\\d{7}                 | 1234567, vendor            | 123456       |
        | qq[b-dx]zz                     | qqbzz, qqczz, qqdzz, qqxzz | qqazz, qqezz |
        | qq[b-j]zz                      | qqbzz, qqjzz               | qqkzz        |
        | q[01][23][45][67][89][ab][cd]z | q02468acz, q13579bdz       | q02468aez    |

      Examples: Gaps and anchors
        | regex       | hits       | misses  |
        | qq.zz       | qq-zz      | qqzz    |
        | q.long.z    | q-long-z   | qlongz  |
        | q(long.b)zz | qlong-bzz  | qlongzz |
        | qq(b.long)z | qqb-longz  | qqlongz |
        | qq(b.)zz    | qqb-zz     | qqbzz   |
        | \\bqzx\\b   | qzx, a-qzx | aqzx    |
        | [ ]qzx$     | qzx        | qzx-    |
        | [ ]q$       | q          | qq      |

      Examples: Letters beyond ASCII
        | regex     | hits         | misses |
        | qqézz     | qqézz        | qqzz   |
        | (qqé)zz   | qqézz        | qqzz   |
        | é(qq)     | éqq          | eqq    |
        | qq[aé]zz  | qqazz, qqézz | qqzz   |
        | (?i)clé-σ | CLÉ-Σ, clé-ς | cle-σ  |
        | (?i)qskz  | QSKZ, qſkz   | qsz    |
        | QZX       | QZX          | qzx    |

    @SECRET-20
    Scenario: The word around the secret decides, and each match has its own
      Given the rule file "secrets.toml":
        """
        patterns = [
          { id = "a", regex = 'pin (?P<secret>[0-9a-f]{12,})', score = 4.0, severity = "error", message = "A pin" },
          { id = "b", regex = '(?P<secret>none)?ref=[0-9]{4}', score = 3.0, severity = "error", message = "A reference" },
          { id = "c", regex = 'Q[0-9]', score = 2.0, severity = "error", message = "A mark" },
        ]
        """
      Then the filter "secret-scan" scores these calls:
        | call                         | score | each of                                                     |
        | run echo pin ${repeat:40:a}  | 0.0   |                                                             |
        | run echo pin ${repeat:41:a}  | 4.0   |                                                             |
        | run echo ${each}             | 3.0   | ref=1234, sk_test_ ref=1234, ref=1234 sk_test_              |
        | run echo ${each}             | 0.0   | sk_test_ref=1234, ref=1234sk_test_, x=sha1-ref=1234         |
        | read /a with {"b":"${each}"} | 2.0   | sk_test_Q1 Q2, Q1 sk_test_Q2, sk_test_'Q1, Q1'sk_test_      |
        | read /a with {"b":"${each}"} | 0.0   | sk_test_Q1Q2, sk_test_Q1 Q2sk_test_, sha1-xQ1, a sha1-xQ1 a |

    @SECRET-20
    Scenario: A group with no name is not the secret
      Given the rule file "secrets.toml":
        """
        patterns = [{ id = "a", regex = '(pin) [0-9a-z_]{12,}', score = 4.0, severity = "error", message = "A pin" }]
        """
      Then the filter "secret-scan" scores these calls:
        | call                      | score |
        | run echo pin sk_live_0123 | 4.0   |
        | run echo pin sk_test_0123 | 0.0   |

    @SECRET-18
    Scenario: A keyword counts in any case, however short
      Given the rule file "secrets.toml":
        """
        patterns = [{ id = "a", regex = "[0-9]{12}", keywords = ["Zq", "IBAN", "pin"], score = 4.0, severity = "error", message = "An account" }]
        """
      Then the filter "secret-scan" scores these calls:
        | call                                                             | score | each of          |
        | {"type":"ShellExec","command":"123456789012","args":["${each}"]} | 4.0   | zQ, iban, PIN    |
        | {"type":"ShellExec","command":"123456789012","args":["${each}"]} | 0.0   | z, iba, ibax, pi |

  Rule: The fallback patterns

    @SECRET-15
    Scenario: A random value, however it is assigned
      Then the filter "secret-scan" scores these calls:
        | call                                                     | score | each of                                           |
        | read /a with {"b":"creds${each}q7zx9k2mw4vb8nr5tj3hy6"}  | 4.0   | =, >, :, \|\|, \\u002c, :=, =>, ?=                |
        | read /a with {"b":"creds${each}q7zx9k2mw4vb8nr5tj3hy6"}  | 4.0   | : q, :     q, :`, :', _of_the_main_vendor2''':::= |
        | read /a with {"b":"creds${each}q7zx9k2mw4vb8nr5tj3hy6"}  | 0.0   | +, :      q, _of_the_main_vendor23=, :!           |
        | read /a with {"b":"creds:q${each}7zx9k2mw4vb8nr5tj3hy6"} | 4.0   | a, z, A, 0, 9, _, ., =, -, +, /                   |
        | read /a with {"b":"creds:${each}"}                       | 4.0   | q/7zx9k2mw4vb8nr5tj3, _q7zx9k2mw4vb8nr5tj3        |
        | read /a with {"b":"creds:${each}"}                       | 0.0   | /q7zx9k2mw4vb8nr5tj3, q7zx9k2m                    |
        | read /a with {"b":"${each}:q7zx9k2mw4vb8nr5tj3hy6"}      | 4.0   | CREDS, key, access                                |

    @SECRET-15
    Scenario: A password or a header that is given to curl
      Then the filter "secret-scan" scores these calls:
        | call                                           | score | message          | each of      |
        | run curl ${each} ann:q7zx9k2m localhost        | 4.0   | curl-auth-user   | -u, --user   |
        | run curl ${each} '"X-Key: q7zx9k2m"' localhost | 4.0   | curl-auth-header | -H, --header |
        | run curl ${each} ann:q7zx9k2m localhost        | 0.0   |                  | -x           |

    @SECRET-19
    Scenario: A user's pattern stands alone, even under the id of a built-in one
      Given the rule file "secrets.toml":
        """
        patterns = []

        [fallback]
        score = 4.0
        severity = "error"
        message = "Found by {id}"
        patterns = [{ id = "curl-auth-user", regex = 'curl QZX', keywords = ["curl"] }, { id = "generic-api-key", regex = 'PIN7' }]
        """
      Then the filter "secret-scan" scores these calls:
        | call          | score | message         |
        | run curl QZX  | 4.0   | curl-auth-user  |
        | run echo PIN7 | 4.0   | generic-api-key |
        | run curl -u a | 0.0   |                 |

    @SECRET-19
    Scenario: Which text is the secret, what an allowance sees, and when a fallback is tried
      Given the rule file "secrets.toml":
        """
        patterns = [
          { id = "weak", regex = "WEAK", score = 1.0, severity = "notice", message = "Weak" },
          { id = "mild", regex = "MILD", score = 1.1, severity = "notice", message = "Mild" },
        ]

        [fallback]
        score = 4.0
        severity = "error"
        message = "Found by {id}"
        patterns = [
          { id = "first", regex = 'Q(x*)=(y*)-(z*)!', allow = [{ regexes = ["^x$", "^y$", "^z$"] }, { regexes = ["^Q=-!$"] }] },
          { id = "second", regex = 'J(x)=(y+)', secret_group = 2, allow = [{ regexes = ["(", "^y$"], stopwords = ["yyy"] }] },
          { id = "named", regex = '[\w.-]{0,50}?PIN=(\d)', allow = [{ whole_match = true, regexes = ["^a[-_.0]*PIN=1$"] }] },
          { id = "plain", regex = 'KEY=\d', allow = [{ whole_match = true, regexes = ["^a[-_.0]*KEY=1$"] }] },
        ]
        """
      Then the filter "secret-scan" scores these calls:
        | call                         | score | each of                                               |
        | read /a with {"b":"${each}"} | 0.0   | Qx=yy-zz!, Q=y-zz!, Q=-z!, Q=-!, Jx=y, Jx=yyy         |
        | read /a with {"b":"${each}"} | 4.0   | Qxx=y-z!, Q=yy-z!, Q=-zz!, Jx=yy, Jx=yy WEAK          |
        | read /a with {"b":"${each}"} | 0.0   | a-_.PIN=1, b+aPIN=1, a-_.KEY=1, ba${repeat:49:0}KEY=1 |
        | read /a with {"b":"${each}"} | 4.0   | aPIN=2, baPIN=1, a+KEY=1, a${repeat:50:0}KEY=1        |
        | read /a with {"b":"${each}"} | 1.1   | Jx=yy MILD                                            |
