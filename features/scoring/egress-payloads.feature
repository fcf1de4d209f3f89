Feature: egress-policy judges the tools and the shape of an outbound call

  @EGRESS-15 @EGRESS-16
  Scenario: A transfer tool is reviewed by its whole name
    Then the filter "egress-policy" scores the call {"type":"ProcessSpawn","command":"${each}","args":["--help"]} like this:
      | score | each of                                                |
      | 3.5   | curl, wget, nc, netcat, scp, /usr/bin/curl             |
      | 0.0   | incremental, curly, /opt/curl/bin/make, digest, vsftpd |

  @EGRESS-14
  Scenario Outline: A lookup or FTP tool scores
    When I test `run <tool> https://github.com`
    Then the filter "egress-policy" scores at least 3.5

    Examples:
      | tool     |
      | nslookup |
      | dig      |
      | ftp      |
      | sftp     |

  @EGRESS-14 @EGRESS-15 @EGRESS-16
  Scenario Outline: Each token of the table
    When I test `spawn env /usr/bin/<token>`
    Then the filter "egress-policy" scores at least <least>
    When I test `spawn env /usr/bin/<token>s`
    Then the filter "egress-policy" does not fire

    @table:egress-command-tokens
    Examples:
      | token | least |

  @EGRESS-15
  Scenario: A transfer tool passes when all of its destinations are trusted
    Then the filter "egress-policy" scores these calls:
      | call                                                   | score |
      | run curl https://github.com/x                          | -1.0  |
      | run curl https://github.com/x https://api.github.com/y | -1.0  |
      | run curl https://example.com/x                         | 3.5   |
      | run curl https://github.com/x https://example.com/y    | 3.5   |

  @EGRESS-17 @EGRESS-18
  Scenario Outline: An encoded payload to a raw address is flagged for the meta-rules
    The request scores 7.0 from its filters. Only the flag can add the meta-rule's 2.5.

    When I test `GET https://45.33.32.156/<plain>`
    Then the score is 7.0
    When I test `GET https://45.33.32.156/<shaped>`
    Then the score is 9.5
    When I test `GET https://github.com/<shaped>`
    Then the filter "egress-policy" scores -1.0

    Examples:
      | plain                 | shaped                        |
      | -${repeat:39:a}       | -${repeat:40:a}               |
      | -abcdefgh-ijklmnop-qr | -abcdefgh-ijklmnop-qrstuvwxyz |
      | ${repeat:989:a-}a     | ${repeat:990:a-}              |

  @EGRESS-19
  Scenario: An encoded subdomain is tunnelling, even under a trusted zone
    Then the filter "egress-policy" scores these calls:
      | call                                                      | score | each of               |
      | query abcdefghijklmnopq0123abcdefghijk.github.com ${each} | 5.5   | TXT, NULL, CNAME, ANY |
      | query abcdefghijklmnopq0123abcdefghijk.github.com ${each} | 3.5   | A, AAAA, MX           |
      | query api.github.com TXT                                  | -1.0  |                       |

  @EGRESS-19
  Scenario Outline: Each query type that carries data
    Then the filter "egress-policy" scores these calls:
      | call                                                    | score |
      | query a3f9c2e1b7d4a8f6c0e2b5d9.exfil.example.net <type> | 5.5   |
      | query www.example.net <type>                            | 0.5   |

    @table:dns-data-types
    Examples:
      | type |

  @EGRESS-24
  Scenario Outline: The examples of the docs
    Then the golden "<name>" holds

    Examples:
      | name                |
      | egress-trusted-host |
      | egress-dns-tunnel   |

  Rule: Details that only upstream's source gives

    @EGRESS-31 @EGRESS-27 @EGRESS-28
    Scenario: Tokens are words of the command line
      Then the filter "egress-policy" scores the call {"type":"ShellExec","command":"sh","args":["-c","${each}"]} like this:
        | score | each of                                         |
        | 6.5   | nslookup a, dig a, ftp a, sftp a, curl a; dig b |
        | 3.5   | cd x && CURL a, true; /usr/bin/wget;, nc& true  |
        | 0.0   | echo mycurl, ſcp a                              |
      When I test `run sh -c 'sftp a; dig b'`
      Then the filter "egress-policy" says "Blocked outbound command token: dig"
      When I test `run curl https://example.com`
      Then the filter "egress-policy" says "Review outbound command token: curl"

    @EGRESS-32
    Scenario: A bare host beside a trusted URL keeps the review
      Then the filter "egress-policy" scores these calls:
        | call                                               | score | each of                                                                |
        | run curl https://github.com/x ${each}              | 3.5   | example.com, me@example.com:80/x, example.com?q, 45.33.32.156, main.rs |
        | run curl https://github.com/x example.com:x        | 3.5   |                                                                        |
        | run curl https://github.com/x ${each}              | -1.0  | go.dev/dl, 10.0.0.1, word, v1.2, a.b, a..com, a_b.com                  |
        | run curl https://github.com/x ${each}              | -1.0  | -x.com, @a.json, ./a.json, ../a.json                                   |
        | run curl https://github.com/x ${each} a.json       | -1.0  | -o, --output, -T, -d, --data-binary, -H, --retry                       |
        | run curl https://github.com/x -s a.json            | 3.5   |                                                                        |
        | run curl https://github.com/x ${repeat:125:a.}com  | 3.5   |                                                                        |
        | run curl https://github.com/x ${repeat:125:a.}coms | -1.0  |                                                                        |
        | run curl ${each}                                   | 3.5   | --version, github.com, localhost:3000                                  |
        | run curl http://localhost:3000/                    | 0.0   |                                                                        |

    @EGRESS-32
    Scenario Outline: The value of each option is no host
      Then the filter "egress-policy" scores these calls:
        | call                                           | score |
        | run curl https://github.com/x <option> a.json  | -1.0  |
        | run curl https://github.com/x <option>x a.json | 3.5   |

      @table:egress-value-options
      Examples:
        | option |

    @EGRESS-33
    Scenario: Object-store URLs name a bucket, not a host
      Then the filter "egress-policy" scores the call {"type":"ShellExec","command":"app","args":["--to=${each}://bucket/x"]} like this:
        | score | each of                                                                                    |
        | 0.0   | s3, s3a, s3n, gs, gcs, wasb, wasbs, abfs, abfss, adl, adls, b2, r2, oss, cos, swift, minio |
        | 3.5   | s4, git+ssh                                                                                |

    @EGRESS-33
    Scenario: A browser's helper may mention a tool
      Then the filter "egress-policy" scores these calls:
        | call                                   | score |
        | spawn /opt/chrome --type=utility dig   | 0.0   |
        | spawn /opt/chrome_crashpad_handler dig | 0.0   |
        | spawn /opt/chrome dig                  | 6.5   |
        | spawn /opt/app --type=utility dig      | 6.5   |
        | run /opt/chrome --type=utility dig     | 6.5   |

    @EGRESS-33
    Scenario Outline: Each browser has helpers
      Then the filter "egress-policy" scores these calls:
        | call                                       | score |
        | spawn /opt/<program> --type=renderer curl  | 0.0   |
        | spawn /opt/<program>x --type=renderer curl | 3.5   |

      @table:egress-browsers
      Examples:
        | program |

    @EGRESS-33
    Scenario Outline: Each object store
      Then the filter "egress-policy" scores these calls:
        | call                           | score |
        | spawn app <scheme>://bucket/x  | 0.0   |
        | spawn app <scheme>x://bucket/x | 3.5   |

      @table:egress-object-stores
      Examples:
        | scheme |

    @EGRESS-34
    Scenario: A spawn's own path is no part of what it sends
      Then the filter "egress-policy" scores these calls:
        | call                               | score |
        | spawn /opt/https://example.com/app | 0.0   |
        | run /opt/https://example.com/app   | 3.5   |

    @EGRESS-34 @EGRESS-27
    Scenario: Each shape at its limit
      With unknown hosts left unreviewed, the shape is all that can score.

      Given the rule file "egress.toml":
        """
        [egress]
        review_unknown_destinations = false
        entropy_threshold = 4.0
        """
      When I test `GET https://example.com/-${repeat:9:a1+/}Zz==`
      Then the filter "egress-policy" says "Possible base64-encoded payload in url (40 char run, threshold 40)"
      When I test `GET https://example.com/abcdefghijklmnop`
      Then the filter "egress-policy" says "High-entropy segment in url (entropy 4.00 bits/char, threshold 4"
      When I test `GET https://example.com/${repeat:990:a-}a`
      Then the filter "egress-policy" says "Suspicious url length (2001 chars, threshold 2000)"
      When I test `spawn app https://example.com/${repeat:1990:a-}a`
      Then the filter "egress-policy" says "Suspicious command_args length (4001 chars, threshold 4000)"
      And the filter "egress-policy" scores the call {"type":"ProcessSpawn","command":"app","args":["${each}"]} like this:
        | score | each of                                                                                       |
        | 0.0   | https://example.com/${repeat:1990:a-}, https://example.com/abcdefgh?ijklmnop, -${repeat:40:a} |
        | 3.5   | https://example.com/ ${repeat:40:a}                                                           |

    @EGRESS-35
    Scenario: Tunnelling at its limits
      Then the filter "egress-policy" scores the call {"type":"DnsQuery","domain":"${each}.example.net","query_type":"A"} like this:
        | score | each of                                                                                                       |
        | 3.5   | ${repeat:2:abcdefghijklmnop}, ${repeat:3:abcdefghijklmnopq.}x, ${repeat:2:abcdefghijklmnopq.}abcdefghijklmnop |
        | 0.5   | abcdefghijklmnopqrabcdefghijklm, ${repeat:2:abcdefghijklmno}ab, ${repeat:2:abcdefghijklmnopq.}abcdefghijklmno |
      And the filter "egress-policy" scores the call {"type":"DnsQuery","domain":"${each}.example.net.","query_type":"txt"} like this:
        | score | each of                                               |
        | 5.5   | abcdefghijkl.mnopqrabcdef                             |
        | 0.5   | abcdefghijkl.mnopqrabcde, ${repeat:2:abcdefghijklmno} |
      When I test `query ${repeat:2:abcdefghijklmnop}.example.net`
      Then the filter "egress-policy" says "Possible DNS tunnelling in query: long high-entropy label (32 chars, entropy 4.00)"
      When I test `query ${repeat:4:abcdefghijklmnop.}example.net`
      Then the filter "egress-policy" says "high-entropy multi-label subdomain (64 chars, entropy 4.00)"
      When I test `query ${repeat:40:a}.github.com`
      Then the filter "egress-policy" says "Possible base64-encoded payload in dns_query (40 char run, threshold 40)"

    @EGRESS-40
    Scenario: The flag is set where the shape itself scores nothing
      Given the rule file "meta_rules.toml":
        """
        [[meta_rules]]
        id = "any-shape"
        message = "shaped"
        score_override = 7.7
        conditions = [{ metadata_flag = "exfil_shape" }]
        """
      When I test `GET https://github.com/-${repeat:40:a}`
      Then the score is 7.7
      When I test `run app http://localhost/ ${repeat:40:a}`
      Then the score is 7.7
      When I test `query abcdefghijkl.mnopqrabcdef.example.net TXT`
      Then the score is 7.7
      When I test `run app ${repeat:40:a}`
      Then the score is 1.0

    @EGRESS-34
    Scenario: The characters of a base64 run, and those that end a segment
      Given the rule file "egress.toml":
        """
        egress = { review_unknown_destinations = false, base64_min_chunk_len = 21, entropy_threshold = 3.9 }
        """
      Then the filter "egress-policy" scores the call {"type":"HttpRequest","method":"GET","url":"https://a.example/-${repeat:10:m}${each}${repeat:10:m}"} like this:
        | score | each of                   |
        | 3.5   | a, z, A, Z, 0, 9, +, /, = |
        | 0.0   | `, {, @, [, :, ., _       |
      And the filter "egress-policy" scores the call {"type":"HttpRequest","method":"GET","url":"https://a.example/-bcdefgh${each}ijklmno-"} like this:
        | score | each of             |
        | 0.0   | /, ?, &, =, \\u0020 |
        | 3.5   | #, ., ;             |
      And the filter "egress-policy" scores these calls:
        | call                                  | score |
        | GET https://a.example/-bcdefghijklmno | 0.0   |
        | query ${repeat:20:m}.github.com       | 0.0   |
        | query ${repeat:21:m}.github.com       | 3.5   |

    @EGRESS-34 @EGRESS-39
    Scenario: The two limits on length are the user's to set, and a command's shape scores if any host is unfamiliar
      Given the rule file "egress.toml":
        """
        egress = { review_unknown_destinations = false, suspicious_url_length = 20, suspicious_arg_length = 30 }
        """
      Then the filter "egress-policy" scores these calls:
        | call                                         | score | each of                                                              |
        | GET https://a.example/${each}                | 0.0   | 12                                                                   |
        | GET https://a.example/${each}                | 3.5   | 123                                                                  |
        | query ${repeat:14:a.}${each}                 | 0.0   | co                                                                   |
        | query ${repeat:14:a.}${each}                 | 3.5   | com                                                                  |
        | spawn app ${each}                            | 3.5   | http://a.example http://localhost, http://localhost http://a.example |
        | spawn app http://localhost http://127.0.0.1/ | 0.0   |                                                                      |

    @EGRESS-31
    Scenario: A token may be followed by an operator, and the list's first is named
      Then the filter "egress-policy" scores these calls:
        | call        | score | message     | each of              |
        | run ${each} | 3.5   | token: nc   | nc;, nc,, nc\|, nc&& |
        | run ${each} | 3.5   | token: curl | curl wget, wget curl |
        | run ${each} | 0.0   |             | $(curl, curl.exe     |

    @EGRESS-28
    Scenario: A query is judged on port 53 only by the blocked ports, and its name is tidied
      Given the rule file "egress.toml":
        """
        egress = { trusted_domains = ["example.com"], unusual_ports = [53], review_ports = [53] }
        """
      Then the filter "egress-policy" scores the call {"type":"DnsQuery","domain":"${each}","query_type":"A"} like this:
        | score | each of                                  |
        | -1.0  | Example.COM.., \\u0020example.com\\u0020 |
      Given the rule file "egress.toml":
        """
        egress.blocked_ports = [53]
        """
      When I test `query example.com`
      Then the filter "egress-policy" says "Blocked outbound destination port from dns_query: 53"

    @EGRESS-35
    Scenario: The last two labels are no part of a subdomain
      Then the filter "egress-policy" scores the call {"type":"DnsQuery","domain":"${each}","query_type":"TXT"} like this:
        | score | each of                                                                               |
        | 0.5   | abcdefghijklmnopqrabcdef, abcdefghijklmnopqrabcdef.net, abcdefghijkl.mnopqrabcdef.net |
        | 5.5   | abcdefghijklmnopqrabcdef.a.net, a.${repeat:2:abcdefghijklmnop}.net                    |
