[M2]
#R LifeHistory:K30*+1,20
1 0 1 2 6
2 1 0 0 1
3 0 2 2 0
