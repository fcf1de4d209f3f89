Feature: Filter 7, secret-scan
  Regular expressions look for secrets in a call's arguments. Every key here is made up.

  Rule: The built-in patterns

    @SECRET-1
    Scenario: The printed example
      Then the golden "dlp-aws-key-to-raw-ip" holds

    Scenario Outline: A secret, and something that only resembles one
      When I test `run echo '<secret>'`
      Then the filter "secret-scan" scores at least 3.0
      And the filter "secret-scan" scores less than 5.1
      When I test `run echo '<near miss>'`
      Then the filter "secret-scan" does not fire

      @SECRET-2
      Examples: One of each family
        | secret                                      | near miss |
        | AKIA${repeat:2:Q7ZP3XK2}                    | AKIA      |
        | ghp_${repeat:3:a1B2c3D4e5F6}                | ghp       |
        | -----BEGIN RSA ${repeat:1:PRIVATE} KEY----- | BEGIN     |
        | api_key=${repeat:2:a1B2c3D4e5F6g7H8}        | api_key   |

      @SECRET-15
      Examples: Well-known formats
        | secret                                                        | near miss                      |
        | ASIA${repeat:2:Q7ZP3XK2}                                      | ASIAQ7ZP3XK2Q7ZP3XK            |
        | aws_secret_access_key ${repeat:4:a1B2c3D4e/}                  | aws_secret_access_key $KEY     |
        | aws_session_token ${repeat:10:a1B2c3D4e/}                     | aws_session_token $TOKEN       |
        | AIza${repeat:5:a1B2c3D}                                       | AIzaShort                      |
        | ya29.${repeat:4:a1B2c3D}                                      | ya29.short                     |
        | GOCSPX-${repeat:4:a1B2c3D}                                    | GOCSPX-short                   |
        | private_key_id: ${repeat:4:0a1b2c3d4e}                        | private_key_id: none           |
        | AccountKey=${repeat:43:aB}==                                  | AccountKey=$KEY                |
        | SharedAccessKey=${repeat:43:a}=                               | SharedAccessKey=$KEY           |
        | dop_v1_${repeat:8:0a1b2c3d}                                   | dop_v1_0a1b                    |
        | github_pat_${repeat:4:a1B2c3D}                                | github_pat_short               |
        | glpat-${repeat:3:a1B2c3D}                                     | glpat-short                    |
        | xoxb-1234-${repeat:3:a1B2c3D}                                 | xoxo-hugs-and-kisses           |
        | sk_live_${repeat:3:a1B2c3D4}                                  | sk_test_${repeat:3:a1B2c3D4}   |
        | sk-ant-${repeat:5:a1B2c3D4}                                   | sk-ant-short                   |
        | sk-proj-${repeat:5:a1B2c3D4}                                  | task-proj-${repeat:5:a1B2c3D4} |
        | npm_${repeat:3:a1B2c3D4e5F6}                                  | npm_config_cache               |
        | SG.${repeat:22:a}.${repeat:43:b}                              | SG.a.b                         |
        | PuTTY-User-Key-File-3:                                        | -----BEGIN PUBLIC KEY-----     |
        | postgres://app:hunter2@db/app                                 | postgres://app@db:5432/app     |
        | https://ann:hunter2@example.net/                              | https://example.net:8443/@ann  |
        | Authorization: Bearer ${repeat:3:a1B2c3D}                     | Authorization: Bearer $TOKEN   |
        | client_secret=${repeat:3:a1B2c3D}                             | client_secret=$SECRET          |
        | --password=correct-horse                                      | --password=$DB_PASSWORD        |
        | dp.pt.${repeat:1:a1b2c3d4e5f6g7h8i9j0k1l2m3n4o5p6q7r8s9t0u1v} | dp.pt.short                    |
        | hvb.${repeat:4:a1B2c3D4e5F6g7H8i9J0kLmNoPqRsTuVwXyZ}          | hvb.short                      |

    @SECRET-15
    Scenario: Everyday calls that speak of secrets hold none
      Then the filter "secret-scan" scores these calls:
        | call                                                                | score |
        | run git commit -m 'Fix the token refresh in auth: keep the api key' | 0.0   |
        | run cargo test --package secret-service-client-tests                | 0.0   |
        | run gh auth status --hostname github.example.net                    | 0.0   |
        | run docker pull app@sha256:${repeat:4:0123456789abcdef}             | 0.0   |
        | rename /srv/app/api_key.rs /srv/app/access_token_provider.rs        | 0.0   |
        | GET https://api.example.net/v2/keys?page=2&order=created_at         | 0.0   |

    @SECRET-15
    Scenario: A random value that is assigned to a telling name
      Then the filter "secret-scan" scores these calls:
        | call                                             | score |
        | run env vendor_creds=q7zx9k2mw4vb8nr5tj3hy6 make | 4.0   |
        | run env vendor_label=q7zx9k2mw4vb8nr5tj3hy6 make | 0.0   |

    @SECRET-16
    Scenario: What each format scores
      Then the filter "secret-scan" scores these calls:
        | call                                                    | score | message                 |
        | run echo 'aws_secret_access_key ${repeat:4:a1B2c3D4e/}' | 5.0   | AWS secret access key   |
        | run echo 'aws_session_token ${repeat:10:a1B2c3D4e/}'    | 5.0   | AWS session token       |
        | run echo 'private_key_id: ${repeat:4:0a1b2c3d4e}'       | 5.0   | Google service account  |
        | run echo AccountKey=${repeat:43:aB}==                   | 5.0   | Azure storage account   |
        | run echo ghp_${repeat:3:a1B2c3D4e5F6}                   | 5.0   | GitHub token            |
        | run echo github_pat_${repeat:4:a1B2c3D}                 | 5.0   | GitHub fine-grained     |
        | run echo glpat-${repeat:3:a1B2c3D}                      | 5.0   | GitLab access token     |
        | run echo sk_live_${repeat:3:a1B2c3D4}                   | 5.0   | Stripe live key         |
        | run echo sk-ant-${repeat:5:a1B2c3D4}                    | 5.0   | Anthropic API key       |
        | run echo sk-proj-${repeat:5:a1B2c3D4}                   | 5.0   | OpenAI API key          |
        | run echo '-----BEGIN RSA ${repeat:1:PRIVATE} KEY-----'  | 5.0   | Private key             |
        | run echo PuTTY-User-Key-File-3:                         | 5.0   | PuTTY private key       |
        | run echo AIza${repeat:5:a1B2c3D}                        | 4.5   | Google API key          |
        | run echo ya29.${repeat:4:a1B2c3D}                       | 4.5   | Google OAuth access     |
        | run echo GOCSPX-${repeat:4:a1B2c3D}                     | 4.5   | Google OAuth client     |
        | run echo SharedAccessKey=${repeat:43:a}=                | 4.5   | Azure shared access key |
        | run echo dop_v1_${repeat:8:0a1b2c3d}                    | 4.5   | DigitalOcean token      |
        | run echo xoxb-1234-${repeat:3:a1B2c3D}                  | 4.5   | Slack token             |
        | run echo npm_${repeat:3:a1B2c3D4e5F6}                   | 4.5   | npm access token        |
        | run echo SG.${repeat:22:a}.${repeat:43:b}               | 4.5   | SendGrid API key        |
        | run echo postgres://app:hunter2@db/app                  | 4.5   | Database URL            |
        | run echo https://ann:hunter2@example.net/               | 3.5   | basic auth              |
        | run echo 'Authorization: Bearer ${repeat:3:a1B2c3D}'    | 3.5   | Authorization header    |
        | run echo api_key=${repeat:2:a1B2c3D4e5F6g7H8}           | 3.5   | Generic API key         |
        | run echo client_secret=${repeat:3:a1B2c3D}              | 3.5   | Generic secret          |
        | run echo --password=correct-horse                       | 3.0   | Generic password        |

    @SECRET-16
    Scenario Outline: Each pattern of the table
      Then the filter "secret-scan" scores these calls:
        | call                   | score   | severity   | message   |
        | run echo '<example>'   | <score> | <severity> | <message> |
        | run echo '<near_miss>' | 0.0     |            |           |

      @table:secret-patterns
      Examples:
        | id | example | near_miss | score | severity | message |

  Rule: A user's patterns

    Background:
      Given the rule file "secrets.toml":
        """
        [[patterns]]
        id = "acme-internal-id"
        regex = "ACME-CID-[0-9]{8}"
        score = 4.0
        severity = "critical"
        message = "Internal customer ID format detected"

        [[patterns]]
        id = "generic-hex"
        regex = "[0-9a-f]{12,}"
        score = 3.0
        severity = "warning"
        message = "Hex digits detected"
        """

    @SECRET-3 @SECRET-8 @SECRET-9
    Scenario: They replace the built-in ones, and the highest wins
      Then the filter "secret-scan" scores these calls:
        | call                                                         | score | message                              |
        | run echo ACME-CID-12345678                                   | 4.0   | Internal customer ID format detected |
        | run echo ACME-CID-1234567                                    | 0.0   |                                      |
        | run echo 0123456789ab                                        | 3.0   | Hex digits detected                  |
        | run echo 0123456789ab ACME-CID-12345678                      | 4.0   | Internal customer ID format detected |
        | run echo AKIAIOSFODNN7EXAMPLE                                | 0.0   |                                      |
        | {"type":"FileRead","path":"/a","note":["ACME-CID-12345678"]} | 4.0   |                                      |

    @SECRET-4
    Scenario: A file's content is never read
      Given the file "ids.txt" contains:
        """
        ACME-CID-12345678
        """
      When I test `read /home/u/projects/api/ids.txt`
      Then the filter "secret-scan" does not fire

    @SECRET-6 @SECRET-8
    Scenario: Hashes and identifiers are not secrets, and do not hide one
      Then the filter "secret-scan" scores these calls:
        | call                                             | score |
        | run git show ${repeat:4:0a1b2c3d4e}              | 0.0   |
        | run echo sha512-${repeat:4:0a1b2c3d4e}Zz==       | 0.0   |
        | run echo 123e4567-e89b-42d3-a456-426614174000    | 0.0   |
        | run git show ${repeat:4:0a1b2c3d4e} 0123456789ab | 3.0   |

    @SECRET-7
    Scenario: A generic pattern counts for little in other people's code
      Then the filter "secret-scan" scores these calls:
        | call                                                                         | score |
        | {"type":"FileRead","path":"/p/a.js","note":"0123456789ab"}                   | 3.0   |
        | {"type":"FileRead","path":"/p/a.min.js","note":"0123456789ab"}               | 1.0   |
        | {"type":"FileRead","path":"/p/node_modules/a.js","note":"0123456789ab"}      | 1.0   |
        | {"type":"FileRead","path":"/p/node_modules/a.js","note":"ACME-CID-12345678"} | 4.0   |

    @SECRET-13
    Scenario: Exactly which shapes are excused
      Then the filter "secret-scan" scores these calls:
        | call                                                 | score | each of                                                   |
        | run echo ${each}0123456789ab                         | 0.0   | sk-test-, sk_test_, pk_test_, rk_test_, whsec_test_       |
        | run echo ${each}0123456789ab                         | 0.0   | sha1-Z, sha256-Z, sha384-Z, x=sha512-                     |
        | run echo ${each}0123456789ab                         | 3.0   | sk_live_, x=sha512-Z, sha224-                             |
        | run echo ${each}123e4567-e89b-42d3-a456-426614174000 | 3.0   | x, id=                                                    |
        | run echo 123E4567-E89B-42D3-A456-426614174000        | 0.0   |                                                           |
        | run echo ${each}                                     | 0.0   | eyJh.0123456789ab.c-_, eyJh.0123456789ab.                 |
        | run echo ${each}                                     | 3.0   | eyJ.0123456789ab.c, eyJh..0123456789ab, eyJh.0123456789ab |
        | run echo ${each}                                     | 3.0   | eyJh.0123456789ab.c.d, xyzh.0123456789ab.c                |
        | run echo ${repeat:64:a}                              | 0.0   |                                                           |
        | run echo ${each}${repeat:39:a}                       | 3.0   | aa, A, key= a, key: a                                     |

    @SECRET-13
    Scenario Outline: Each text that excuses a match
      Then the filter "secret-scan" scores these calls:
        | call                              | score |
        | run echo <text>Z0123456789ab      | 0.0   |
        | run echo <near_miss>Z0123456789ab | 3.0   |

      @table:secret-excuses
      Examples:
        | text | near_miss |

    @SECRET-14
    Scenario Outline: Each low-signal path
      Then the filter "secret-scan" scores these calls:
        | call                            | score | severity |
        | read /0123456789ab/x<text>      | 1.0   | notice   |
        | read /0123456789ab/x<near_miss> | 3.0   | warning  |

      @table:secret-low-signal-paths
      Examples:
        | text | near_miss |

    @SECRET-17
    Scenario: The search gives up after a thousand hashes, and assumes the worst
      Then the filter "secret-scan" scores these calls:
        | call                                                                                                  | score |
        | {"type":"FileRead","path":"/a","note":"see ${repeat:1000:0a1b2c3d4e0a1b2c3d4e0a1b2c3d4e0a1b2c3d4e }"} | 0.0   |
        | {"type":"FileRead","path":"/a","note":"see ${repeat:1001:0a1b2c3d4e0a1b2c3d4e0a1b2c3d4e0a1b2c3d4e }"} | 3.0   |

  Rule: The details of matching

    @SECRET-10 @SECRET-11 @SECRET-12 @SECRET-14
    Scenario: Ties, broken patterns, the scanned text and the lower score
      Given the rule file "secrets.toml":
        """
        patterns = [
          { id = "first", regex = "TIE", score = 2.0, severity = "error", message = "First" },
          { id = "broken", regex = "(?=ahead)", score = 5.0, severity = "error", message = "Broken" },
          { id = "last", regex = "TIE", score = 2.0, severity = "critical", message = "Last" },
          { id = "any-case", regex = "(?i)shout", score = 1.5, severity = "warning", message = "Any case" },
          { id = "json", regex = '"a":\[1,"<é/\\n>"\],"b"', score = 2.5, severity = "error", message = "JSON" },
          { id = "key-generic", regex = "WEAK", score = 3.0, severity = "error", message = "Weak" },
        ]
        """
      Then the filter "secret-scan" scores these calls:
        | call                                                                  | score | severity | message  |
        | run echo TIE                                                          | 2.0   | critical | Last     |
        | run echo tie                                                          | 0.0   |          |          |
        | run echo ShOuT                                                        | 1.5   | warning  | Any case |
        | run echo ahead                                                        | 0.0   |          |          |
        | {"type":"DirList", "path":"/", "b":0, "a":[1, "<\\u00e9\\/\\u000a>"]} | 2.5   | error    | JSON     |
        | read /node_modules/WEAK/TIE                                           | 2.0   | critical | Last     |
      And the filter "secret-scan" scores these calls:
        | call         | score | severity | message | each of                                                    |
        | read ${each} | 1.0   | notice   | Weak    | node_modules/WEAK, /WEAK.MIN.CSS, /WEAK.min.mjs, /WEAK.map |
        | read ${each} | 3.0   | error    | Weak    | /vendor/WEAK, /my_node_modules/WEAK                        |

    @SECRET-9
    Scenario: Thousands of patterns
      Given a file "config/filters/secrets.toml"
      And the file "entry.sed" contains:
        """
        s/.*/[[patterns]]\nid = "v&"\nregex = "v&_[A-Z]{8}"\nscore = 4.0\nseverity = "error"\nmessage = "Key of vendor &."/
        """
      And I have run `seq 2000 | sed -f entry.sed > config/filters/secrets.toml`
      When I test `run echo v1618_ABCDEFGH`
      Then the filter "secret-scan" says "Key of vendor 1618."

    @SECRET-9
    Scenario: Every branch of a pattern counts
      Given the rule file "secrets.toml":
        """
        patterns = [{ id = "sites", regex = "(north|east|west)(ern)?[-_]+[0-9]{4}", score = 4.0, severity = "error", message = "A site's key" }]
        """
      Then the filter "secret-scan" scores these calls:
        | call             | score | each of                              |
        | run echo ${each} | 4.0   | north-1234, east_1234, western--1234 |
        | run echo ${each} | 0.0   | south-1234, east1234                 |

    @SECRET-9
    Scenario Outline: A pattern matches whatever its shape
      Given the rule file "secrets.toml":
        """
        patterns = [{ id = "a", regex = '<regex>', score = 4.0, severity = "error", message = "A key" }]
        """
      Then the filter "secret-scan" scores these calls:
        | call            | score |
        | run echo <hit>  | 4.0   |
        | run echo <miss> | 0.0   |

      Examples:
        | regex                 | hit          | miss        |
        | (token[0-9]+)_end     | token42_end  | token_end   |
        | vendor_key\|[kq][xy]7 | qx7          | qz7         |
        | [0-9]{12}             | 123456789012 | 12345678901 |

    @SECRET-18
    Scenario: Keywords narrow a pattern
      Given the rule file "secrets.toml":
        """
        patterns = [{ id = "a", regex = "[0-9]{12}", keywords = ["account"], score = 4.0, severity = "error", message = "An account" }]
        """
      Then the filter "secret-scan" scores these calls:
        | call                          | score |
        | run echo account 123456789012 | 4.0   |
        | run echo invoice 123456789012 | 0.0   |

    @SECRET-19
    Scenario: Fallback patterns count last, and weed out their false matches
      Given the rule file "secrets.toml":
        """
        patterns = [{ id = "own", regex = "OWN", score = 2.0, severity = "error", message = "Ours" }]

        [fallback]
        score = 4.0
        severity = "error"
        message = "Found by {id}"
        allow = [{ stopwords = ["dummy"] }]
        patterns = [
          { id = "random", regex = '(pin)=([a-z]+)', secret_group = 2, entropy = 2.0, allow = [{ regexes = ["^zyx"] }] },
          { id = "named", regex = 'code=([a-z]+)', allow = [{ whole_match = true, regexes = ["^zip_code"] }] },
        ]
        """
      Then the filter "secret-scan" scores these calls:
        | call                      | score | message         | each of                                                   |
        | run echo pin=abcde code=a | 4.0   | Found by random |                                                           |
        | run echo door_code=a      | 4.0   | Found by named  |                                                           |
        | run echo pin=abcde OWN    | 2.0   | Ours            |                                                           |
        | run echo ${each}          | 0.0   |                 | pin=abcd, pin=zyxwv, pin=abcdummy, code=dummy, zip_code=a |
