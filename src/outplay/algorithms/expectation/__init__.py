"""What `expectiminimax` and `maxn` share: values on the payoffs' own scale, and chance."""
