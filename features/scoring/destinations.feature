Feature: How a destination is read from a call
  github.com is trusted (-1.0), ftp is a blocked scheme (6.5), and any other host is unknown (3.5). So the score of
  egress-policy tells which scheme and host were read.

  @EGRESS-29
  Scenario: Ports and brackets at their limits
    Then the filter "egress-policy" scores these calls:
      | call                 | score | each of                                      |
      | GET https://${each}/ | -1.0  | github.com:65535, [github.com], @github.com  |
      | GET https://${each}/ | 3.5   | github.com:65536, github.com:1a, github.com: |
      | GET https://${each}/ | 3.5   | [github.comx, xgithub.com]                   |
      | GET https://${each}/ | 0.0   | :23, [], me@                                 |

  @EGRESS-29
  Scenario: A very long host is still under its domain
    Then the filter "egress-policy" scores these calls:
      | call                                   | score |
      | connect ${repeat:200:a.}github.com:443 | -1.0  |
      | connect ${repeat:400:a}.github.com:443 | -1.0  |
      | connect ${repeat:400:a}github.com:443  | 3.5   |

  @EGRESS-30
  Scenario: An IP address in each of its spellings
    Then the filter "egress-policy" scores the call {"type":"NetConnect","address":"${each}","port":443} like this:
      | score | each of                                        |
      | 0.0   | 0:0:0:0:0:0:0:1, FD00::1                       |
      | 3.5   | 010.0.0.1, 10.0.0, ::ffff:127.0.0.1, [::1], [x |

  @EGRESS-47
  Scenario: A URL in a command ends at white space or a quote
    Then the filter "egress-policy" scores the call {"type":"ProcessSpawn","command":"app","args":["https://github.com${each}.example.net"]} like this:
      | score | each of                                              |
      | -1.0  | \\u0020, \\t, \\u000a, \\u000b, \\f, \\r, \\u0022, ' |
      | 3.5   | \\b, \\u000e, !, ;                                   |

  @EGRESS-47
  Scenario: Its scheme starts at the first letter of a run of letters, digits, +, . and -
    Then the filter "egress-policy" scores the call {"type":"ProcessSpawn","command":"app","args":["${each}ftp://github.com:2000/"]} like this:
      | score | each of                                          |
      | -1.0  | a, z, A, Z, x0, x9, x+, x., x-, =x               |
      | 6.5   | 1, --, x=, x_, x@, x[, x`, x{, x/, x:, ://, 1:// |
    And the filter "egress-policy" scores these calls:
      | call              | score | each of                                          |
      | spawn app ${each} | 3.5   | x://example.com, ://x://example.com              |
      | spawn app ${each} | 0.0   | ://example.com, 1://example.com, a@example.com:r |

  @EGRESS-47
  Scenario: A word has one URL at most, and one with no host is passed over
    Then the filter "egress-policy" scores these calls:
      | call                                             | score |
      | spawn app https://github.com/?to=ftp://a.example | -1.0  |
      | spawn app ftp:///a https://github.com/           | -1.0  |
      | spawn app ftp:///a https://example.com/          | 3.5   |
      | spawn app https://github.com/ ftp://a.example    | 6.5   |

  @EGRESS-32
  Scenario: Which words are hosts, wherever they stand
    Then the filter "egress-policy" scores these calls:
      | call                                     | score | each of                                   |
      | run curl ${each} https://github.com/x    | 3.5   | a.co, a-0.z9.AZ, 0.0.0.0, 9.9.9.9, a.co:x |
      | run curl ${each} https://github.com/x    | -1.0  | a.c1, .co, a.co-, co                      |
      | run fetch.sh curl https://github.com/x   | -1.0  |                                           |
      | run curl https://github.com/x s3://a.com | -1.0  |                                           |

  @REPUTE-15
  Scenario: reputation finds every http URL, even inside another
    Then the filter "reputation" scores these calls:
      | call            | score | each of                                                                        |
      | run app ${each} | 4.0   | https://a.example/?to=http://paste.ee, xhttp://paste.ee, xHTTPS://paste.ee/a@b |
      | run app ${each} | 0.0   | ftp://paste.ee, ttps://paste.ee, httpx://paste.ee, http:///paste.ee            |
      | run app ${each} | -1.0  | http:///a https://github.com, ftp://a.example https://github.com               |
    And the filter "reputation" scores these calls:
      | call                | score |
      | run http://paste.ee | 4.0   |
